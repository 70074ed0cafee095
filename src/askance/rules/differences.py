"""What a person changed between two rule sets."""

import msgspec

from askance.rules.adoption import Change
from askance.rules.model import Rule, RuleSet

MAX_NAMED = 50


def differences(old: RuleSet | None, new: RuleSet) -> list[Change]:
    """At least one change, and a bounded number."""
    if old is None:
        return [Change("pushed", None, f"pushed {len(new):,} rule{'s' * (len(new) != 1)}")]
    before, after = ({rule.id: rule for rule in rules} for rules in (old, new))
    kept = [id_ for id_ in after if id_ in before]
    edited = [id_ for id_ in kept if _differ(before[id_], after[id_])]
    changes = [
        *(Change("added", id_, f"added {after[id_].name}") for id_ in after if id_ not in before),
        *(Change("removed", id_, f"removed {before[id_].name}") for id_ in before if id_ not in after),
        *(Change("edited", id_, f"edited {after[id_].name}") for id_ in edited),
    ]
    if kept != [id_ for id_ in before if id_ in after]:
        changes.append(Change("edited", None, "changed the order of the rules"))
    changes += [
        Change("edited", None, f"changed the {name}")
        for field, name in zip(old.task.__struct_fields__, old.task.__struct_encode_fields__, strict=True)
        if getattr(old.task, field) != getattr(new.task, field)
    ]
    if len(changes) > MAX_NAMED:
        changes[MAX_NAMED:] = [Change("edited", None, f"made {len(changes) - MAX_NAMED:,} more changes")]
    return changes or [Change("pushed", None, "pushed the same rules again")]


def _differ(one: Rule, other: Rule) -> bool:
    return msgspec.json.encode(one, order="sorted") != msgspec.json.encode(other, order="sorted")
