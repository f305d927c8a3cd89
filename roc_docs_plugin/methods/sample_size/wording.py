"""The phrases that a plan's table, figure and paragraph share."""

from roc_docs_plugin.api import Subject, joined, percent
from roc_engine.methods.sample_size.keys import SampleSizeKeys

Plan = Subject[SampleSizeKeys]


def assumptions(plan: Plan) -> str:
    """Complete the sentence "We assumed …"."""
    keys = plan.keys
    if keys.against:
        parts = [
            f"AUCs of {plan.bounded('auc')} and {plan.bounded('against')} from binormal scores "
            f"with a correlation of {plan.bounded('correlation')}"
        ]
    elif keys.auc:
        parts = [f"an AUC of {plan.bounded('auc')}"]
    else:
        shares = {"sensitivity": keys.sensitivity, "specificity": keys.specificity}
        parts = [f"a {name} of {percent(share)}" for name, share in shares.items() if share]
    if keys.prevalence:
        parts.append(f"a prevalence of {percent(keys.prevalence)}")
    if not keys.cluster_size:
        return joined(parts)
    size, icc = plan.text("cluster_size"), plan.bounded("icc")
    return f"{joined(parts)}, in clusters of {size} with an intracluster correlation of {icc}"


def significance_test(plan: Plan) -> str:
    """Write `two-sided test at the 5% level`."""
    sides = "one" if plan.keys.sides == 1 else "two"
    return f"{sides}-sided test at the {percent(1 - plan.keys.level)} level"
