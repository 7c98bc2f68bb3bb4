"""Language models through LiteLLM, which is imported only when a call or a price is needed."""

from clausewalk.llm.models import Models
from clausewalk.llm.options import ModelOptions, Patience
from clausewalk.llm.usage import Usage

__all__ = ["ModelOptions", "Models", "Patience", "Usage"]
