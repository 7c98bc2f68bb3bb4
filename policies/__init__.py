"""What a domain is: the core, the devices that make requests hard, and the built-in packs."""
