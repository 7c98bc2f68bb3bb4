"""Write, check, read and revise, until the pack passes or cannot be made to."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w

from clausewalk.formats.tool_definitions import ToolDefinition
from clausewalk.generator.compiler.author import Draft, PackAuthor
from clausewalk.generator.compiler.given_tools import differences, extra_tools
from clausewalk.generator.trials import check_given
from clausewalk.llm.model import Model, UnusableReply, compact_json
from clausewalk.plumbing.errors import PackError
from clausewalk.plumbing.files import write_text
from clausewalk.policies.core.database import Database
from clausewalk.policies.core.loader import POLICY, load_pack
from clausewalk.policies.core.pack import Pack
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


@dataclass(frozen=True)
class Attempt:
    """A draft, the folder that holds it as a pack, and its check. It has passed if that has no error.

    `unmodelled_tools` says, of each given tool that is not offered as it is, how it differs and why.
    `missing_tools` are those of them that are not offered at all.
    """

    draft: Draft
    folder: Path
    check: PackCheck
    unmodelled_tools: dict[str, str] = field(default_factory=dict)
    missing_tools: frozenset[str] = frozenset()

    @property
    def errors(self) -> list[str]:
        return [self.told(each) for each in self.check.errors]

    def told(self, finding: Finding) -> str:
        """Without the folder's name, so that the same request is found in the cache again."""
        return finding.detail.replace(f"{self.folder}/", "").replace(str(self.folder), SPEC)

    @property
    def was_read(self) -> bool:
        return self.check.demands_with_rule is not None


def compile_in(scratch: Path, given: Commission, progress: Callable[[str], None]) -> Attempt:
    """The last attempt that passed, if no reader has objected since. Otherwise the last of all."""
    author = PackAuthor(given.model, given.policy, given.tools, given.sample)
    attempts: list[Attempt] = []
    try:
        progress("Writing the pack")
        draft: Draft | None = author.write()
        while draft:
            progress(f"Checking draft {len(attempts) + 1}")
            attempts.append(_checked(draft, scratch / str(len(attempts)) / "pack", given, attempts))
            draft = _revised(author, attempts)
    except UnusableReply as error:
        unusable = Finding(check="author", detail=f"{error} Name another --model.")
        if not attempts:
            return Attempt(Draft(), scratch, PackCheck(findings=[unusable]))
        if attempts[-1].check.errors:
            attempts[-1].check.findings.append(unusable)
    for attempt in reversed(attempts):
        if not attempt.check.errors:
            return attempt
        if any(each.check == "reader" for each in attempt.check.errors):
            break  # earlier drafts may have the same wrong rule
    return attempts[-1]


def _revised(author: PackAuthor, attempts: Sequence[Attempt]) -> Draft | None:
    """None where there is nothing to mend, or no hope of it."""
    last, readings = attempts[-1], sum(each.was_read for each in attempts)
    before = Counter(error for each in attempts[:-1] for error in set(each.errors))
    findings = [_with_history(error, before[error]) for error in last.errors[:MOST_FINDINGS]]
    if last.was_read and readings == 1:
        findings += _reminders(last)
    if findings and readings == MOST_READINGS - 1:
        findings.append("One reading is left. Where the reader still differs, mark the question as unclear.")
    judge_failed = any(each.check == "judge" for each in last.check.errors)
    if not findings or judge_failed or len(attempts) > MOST_REVISIONS or readings == MOST_READINGS:
        return None
    draft = author.revise(last.draft, findings)
    if (draft.toml, draft.unmodelled_tools) == (last.draft.toml, last.draft.unmodelled_tools):
        last.draft.left_out.update(draft.left_out)
        return None
    return draft


def _with_history(error: str, drafts: int) -> str:
    """The author has no memory. One stubborn clause should not cost the whole pack."""
    if not drafts:
        return error
    if drafts == 1:
        return f"{error} (Your last mend did not help. Try another way.)"
    return f'{error} ({drafts} mends did not help. Remove what causes it, and say so in "left_out".)'


def _reminders(attempt: Attempt) -> list[str]:
    """What the author is told once, and may leave as it is."""
    warnings = (each for each in attempt.check.findings if each.severity == "warning")
    doubts = [attempt.told(each) for each in warnings if each.check in ("reach", "reader")][:MOST_FINDINGS]
    reminders = [f"A warning, which you may leave as it is: {each}" for each in doubts]
    demands = [each for each in attempt.check.demands_without_rule if not attempt.draft.reason_for(each)]
    if demands:
        reminders.append(
            "No rule cites these sentences, or the reader finds that the rule is about something else. Give "
            "each a clause; or cite it in the `also` of a rule that does test it; or, if no customer could "
            'put it to the test, list it in "left_out": ' + compact_json(demands)
        )
    return reminders


def _checked(draft: Draft, folder: Path, given: Commission, earlier: Sequence[Attempt]) -> Attempt:
    origin = {"model": given.model.name, "judges": [judge.name for judge in given.judges]}
    write_text(folder / POLICY, given.policy)
    write_text(folder / SPEC, f"{draft.toml}\n{tomli_w.dumps({'origin': origin})}")
    try:
        pack = load_pack(folder)
    except PackError:
        return Attempt(draft, folder, check_given(folder))
    unlike = differences(given.tools, pack.tools)
    if problems := list(_unlike_commission(pack, draft, given.tools, unlike)):
        check = check_given(folder)
        check.findings[:0] = problems
    else:
        check = check_given(folder, given.judges, record=True)
        check.findings += _too_few_rules(check, folder, given.judges[0])
    names = [tool.name for tool in given.tools]
    reasons = {name: _reason(name, draft, unlike, earlier) for name in names}
    missing = frozenset(names) - pack.tools.keys()
    return Attempt(draft, folder, check, {name: why for name, why in reasons.items() if why}, missing)


def _reason(tool: str, draft: Draft, unlike: dict[str, str], earlier: Sequence[Attempt]) -> str:
    """What the author says of the tool counts even where no schema shows it, as for a list cut to one item.

    But what they said while the tool was missing lapses once it is there.
    """
    said = draft.unmodelled_tools.get(tool, "")
    if tool in unlike:
        return f"{said} ({unlike[tool]})".strip()
    lapsed = [each.draft.unmodelled_tools.get(tool) for each in earlier if tool in each.missing_tools]
    return "" if said in lapsed else said


def _unlike_commission(
    pack: Pack, draft: Draft, tools: Sequence[ToolDefinition], unlike: dict[str, str]
) -> Iterator[Finding]:
    """What is wrong with a compiled pack, though it would not be with one written by hand."""
    source = pack.data.source
    for name, how in unlike.items():
        if name not in draft.unmodelled_tools and name != HAND_OVER:
            fix = 'Mend that, or say why not in "unmodelled_tools".'
            yield Finding(check="tools", detail=f"{source}: the tool {name} is not as given: {how}. {fix}")
    for name in extra_tools(tools, pack.tools) if tools else ():
        fix = "Remove it, and declare `lookups` so that none is derived."
        yield Finding(check="tools", detail=f"{source}: the agent has no tool {name}. {fix}")
    if not pack.data.rules:  # a reader would have nothing to disagree with
        fix = "Add such a rule. For a policy that is all talk, use gen --policy."
        yield Finding(check="coverage", detail=f"{source}: no clause's breach shows in a call. {fix}")


def _too_few_rules(check: PackCheck, folder: Path, judge: Model) -> Iterator[Finding]:
    share = check.demands_with_rule
    if share is None and not check.errors:
        detail = f"{judge.name} finds no demand in the policy. Check the document, or name another --judge."
        yield Finding(check="judge", detail=detail)
    elif share is not None and share < LEAST_WITH_RULE:
        detail = (
            f"{folder / SPEC}: only {share:.0%} of the policy's demands have a rule. "
            f"Add clauses for these: {compact_json(check.demands_without_rule)}"
        )
        yield Finding(check="coverage", detail=detail)
