"""How to install an optional part. No package index has clausewalk, so its bare name is never the advice."""


def install_advice(extra: str) -> str:
    return (
        f"Install the {extra} extra: run `pip install -e '.[{extra}]'` in your clone of clausewalk, or "
        f"`pip install 'clausewalk[{extra}] @ git+URL'` with its git URL."
    )
