from string import Formatter

from tracker.lint.findings import Fault, Message, Severity, first_wording
from tracker.lint.rules import all_faults


def placeholders(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name}


def test_a_reworded_fault_keeps_the_fingerprint_of_the_first_release(folder):
    folder.lint({"a.rst": "Set ``size to zero.\n"})
    [finding] = folder.run.findings
    assert "shown as plain text" in finding["message"]
    assert finding["fingerprint"] == "33adaa2bfde582eb1755"


def test_the_fingerprint_of_a_new_fault_depends_on_its_values_and_not_on_its_wording():
    def fingerprint(wording, **values):
        fault = Fault("tea/cold", Severity.ERROR, Message(wording, "茶凉了。"))
        return fault.at(1, **values).fingerprint("a.rst")

    first = fingerprint("{pot} is cold.", pot="a", near="one")
    assert first == fingerprint("Heat {pot}.", pot="a", near="two")
    assert first != fingerprint("{pot} is cold.", pot="b", near="one")


def test_released_faults_keep_their_ids_and_their_values():
    faults = {fault.id: fault for fault in all_faults()}
    for fault_id, wording in first_wording().items():
        assert placeholders(wording) <= placeholders(faults[fault_id].message.en)


def test_both_languages_show_the_same_values():
    for fault in all_faults():
        assert placeholders(fault.message.en) == placeholders(fault.message.zh_hans), fault.id
