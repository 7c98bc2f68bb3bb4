"""What the shop's customers ask for."""
