"""Language models through LiteLLM, which is imported only when a call or a price is needed."""
