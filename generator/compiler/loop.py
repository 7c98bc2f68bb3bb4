"""Write, check, read and revise, until the pack passes or cannot be made to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from clausewalk.formats.tool_definitions import ToolDefinition
from clausewalk.generator.compiler.author import Draft, PackAuthor
from clausewalk.generator.trials import check_given
from clausewalk.llm.model import Model, UnusableReply
from clausewalk.plumbing.files import write_text
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.examples import EXAMPLES
from clausewalk.policies.core.loader import POLICY, load_pack
from clausewalk.policies.core.tool import HAND_OVER
from clausewalk.policies.data.reading import SPEC
from clausewalk.quality.finding import Finding
from clausewalk.quality.pack_check.check import PackCheck

# With a few calls for each reading, these keep a policy of ordinary length within about sixty.
MOST_REVISIONS, MOST_READINGS = 16, 5
# Below this, the pack is not one of this policy, whatever else it passes.
LEAST_WITH_RULE = 0.5
# More at once, and a model mends none of them well.
MOST_FINDINGS = 30


@dataclass(frozen=True)
class Commission:
    """What the pack is made from, and by whom."""

    policy: str
    tools: Sequence[ToolDefinition]
    sample: Database | None
    model: Model
    judges: Sequence[Model]


def compile_into(folder: Path, given: Commission, progress: Callable[[str], None]) -> tuple[Draft, PackCheck]:
    """The last draft, which lies in the folder, and its check. It has passed if that has no error."""
    author = PackAuthor(given.model, given.policy, given.tools, given.sample)
    write_text(folder / POLICY, given.policy)
    draft, readings = Draft(), 0
    try:
        progress("Writing the pack")
        draft = author.write()
        for revision in range(MOST_REVISIONS + 1):
            progress(f"Checking draft {revision + 1}")
            result, demands = _check_offline(folder, draft, given), []
            if not result.errors:
                readings += 1
                result = _check_with_judges(folder, given)
                if readings == 1:  # the author is reminded once, and may leave a demand out
                    demands = [each for each in result.findings if each.check == "demands"]
            findings = [*result.errors, *demands]
            judge_failed = any(each.check == "judge" for each in findings)
            if not findings or judge_failed or revision == MOST_REVISIONS or readings == MOST_READINGS:
                break
            # Without the folder's name, the same request is found in the cache again.
            details = [each.detail.replace(f"{folder}/", "").replace(str(folder), SPEC) for each in findings]
            earlier, draft = draft, author.revise(draft, details[:MOST_FINDINGS])
            if draft.toml == earlier.toml and draft.unmodelled_tools == earlier.unmodelled_tools:
                break
    except UnusableReply as error:
        return draft, PackCheck(findings=[Finding(check="author", detail=f"{error} Name another --model.")])
    return draft, result


def _check_offline(folder: Path, draft: Draft, given: Commission) -> PackCheck:
    origin = {"model": given.model.name, "judges": [judge.name for judge in given.judges]}
    write_text(folder / SPEC, f"{draft.toml}\n{tomli_w.dumps({'origin': origin})}")
    (folder / EXAMPLES).unlink(missing_ok=True)
    result = check_given(folder)
    if given.tools and not any(each.check == "load" for each in result.findings):
        problems = _unlike_given_tools(folder, given.tools, draft)
        result.findings[:0] = [Finding(check="tools", detail=f"{folder / SPEC}: {each}") for each in problems]
    return result


def _check_with_judges(folder: Path, given: Commission) -> PackCheck:
    result = check_given(folder, given.judges, record=True)
    share = result.demands_with_rule
    if share is None and not result.errors:
        detail = (
            f"{given.judges[0].name} finds no demand in the policy. "
            "Check the document, or name another --judge."
        )
        result.findings.append(Finding(check="judge", detail=detail))
    elif share is not None and share < LEAST_WITH_RULE:
        detail = (
            f"{folder / SPEC}: only {share:.0%} of the policy's demands have a rule. "
            "Add clauses for the others."
        )
        result.findings.append(Finding(check="coverage", detail=detail))
    return result


def _unlike_given_tools(folder: Path, tools: Sequence[ToolDefinition], draft: Draft) -> Iterator[str]:
    offered = load_pack(folder).tools
    for name in offered.keys() - {each.name for each in tools} - {HAND_OVER}:
        yield f"the agent has no tool {name}. Remove it, and declare `lookups` so that none is derived."
    for tool in tools:
        if tool.name not in offered:
            if tool.name not in draft.unmodelled_tools:
                yield f"the tool {tool.name} is missing. Add it, or say why it cannot be modelled."
        elif (
            tool.name != HAND_OVER
            and offered[tool.name].parameters.model_fields.keys() != tool.arguments.keys()
        ):
            names = ", ".join(tool.arguments) or "(none)"
            yield f"the tool {tool.name} must have exactly the arguments {names}."
