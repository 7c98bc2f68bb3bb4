"""What `gen check` and `gen compile` print."""

from collections.abc import Iterable

from clausewalk.cli.terminal import console, print_usage
from clausewalk.quality.pack_check.check import PackCheck


def print_check(result: PackCheck) -> None:
    for severity in ("warning", "error"):
        findings = (each for each in result.findings if each.severity == severity)
        print_list(f"{severity.capitalize()}s", (f"{each.check}: {each.detail}" for each in findings))
    print_list("Questions that the policy leaves open", result.open_questions)
    confirmed = (f"{count} confirmed by {who}" for who, count in result.examples.items())
    terms = (f"{name}={'|'.join(map(str, values))}" for name, values in result.terms.items())
    share = result.demands_with_rule
    lines = {
        "Terms": ", ".join(terms),
        "Examples": ", ".join(confirmed),
        "Mutated rules": result.mutants
        and f"the examples catch {result.mutants.caught} of {result.mutants.tried}",
        "Against the policy": "not read (it takes --judge, and no other error)"
        if share is None
        else f"read by a model; {share:.0%} of its demands have a rule",
    }
    for label, text in lines.items():
        if text:
            console().print(f"{label}: {text}")
    print_usage(result.usage)
    print(f"Errors: {len(result.errors)}. Warnings: {len(result.findings) - len(result.errors)}.")


def print_list(title: str, lines: Iterable[str]) -> None:
    if listed := [f"  {' '.join(line.split())}" for line in lines]:
        console().print(title, style="bold")
        console().print("\n".join(listed) + "\n")
