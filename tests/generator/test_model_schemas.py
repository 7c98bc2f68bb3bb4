import pytest

from clausewalk.generator.authors.draft import FreeDraft, ReplayedDraft, SampledDraft
from clausewalk.generator.authors.reword import Reworded
from clausewalk.generator.split.by_model import FoundClauses
from clausewalk.quality.judges.rewording import RewordingVerdict


@pytest.mark.parametrize(
    "reply", [FreeDraft, SampledDraft, ReplayedDraft, Reworded, FoundClauses, RewordingVerdict]
)
def test_a_reply_s_schema_suits_strict_providers_and_llama_cpp(reply):
    schema = reply.model_json_schema()
    for part in [schema, *schema.get("$defs", {}).values()]:
        assert part["required"] == list(part["properties"])
        for field in part["properties"].values():
            for each in (field, field.get("items", {})):
                assert each.get("type") != "object"
                assert each.get("maxLength", 0) < 2000
