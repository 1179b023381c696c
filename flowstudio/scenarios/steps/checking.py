from flowstudio.core.scenarios.steps import CheckDataStep, CheckFlowStep
from flowstudio.projects.consistency import CheckRequest, check_flow
from flowstudio.projects.data_checks import check_now
from flowstudio.scenarios.progress import Ending
from flowstudio.scenarios.steps.attempt import Attempt
from flowstudio.scenarios.steps.wording import counted, first_of


def check_consistency(attempt: Attempt, step: CheckFlowStep) -> Ending:
    request = CheckRequest(**step.model_dump(include={*CheckRequest.model_fields}))
    report = check_flow(attempt.run.project, request, attempt.control)
    errors: list[str] = []
    notes: list[str] = []
    for each in report.findings:
        (notes if each.kind == "unchecked" else errors).append(f"{each.node}: {each.message}")
    if errors:
        return Ending(True, first_of(errors), notes)
    checked = f"{counted(report.datasets, 'dataset')} and {counted(report.recipes, 'recipe')}"
    return Ending(False, f"Checked {checked}. No errors.", notes)


def check_data(attempt: Attempt, step: CheckDataStep) -> Ending:
    run = attempt.run
    report = check_now(
        run.project, step.datasets, step.partitions, run.scheduled_at, attempt.control
    )
    errors: list[str] = []
    warnings: list[str] = []
    for each in report.results:
        if not each.passed:
            where = " ".join(filter(None, (each.dataset, each.partition)))
            (errors if each.level == "error" else warnings).append(f"{where}: {each.message}")
    if errors:
        return Ending(True, first_of(errors), warnings)
    if warnings and step.fail_on_warning:
        return Ending(True, first_of(warnings))
    if not report.results:
        return Ending(False, "There are no data checks to run.")
    passed = len(report.results) - len(warnings)
    return Ending(False, f"{passed:,} of {counted(len(report.results), 'check')} passed.", warnings)
