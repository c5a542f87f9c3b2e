import json
import sys

from programs import ROOT, RUST_STARTER, faulty, finish, node_starter, run, start


def test_every_starter_passes(tmp_path):
    checks = [
        start(tmp_path, "check-driver", "--", RUST_STARTER),
        *(
            start(tmp_path, f"check-{bot}", "--", *command)
            for bot in ("driver", "agent")
            for command in ([sys.executable, ROOT / f"examples/{bot}.py"], node_starter(tmp_path, f"{bot}.mjs"))
        ),
    ]
    for code, output in map(finish, checks):
        assert (code, output.count("pass  ")) == (0, 6), output


def test_with_grip_the_starters_pass_and_a_driver_that_never_lifts_is_told_why_it_does_not(tmp_path):
    drivers = [[RUST_STARTER], [sys.executable, ROOT / "examples/driver.py"], node_starter(tmp_path, "driver.mjs")]
    checks = [start(tmp_path, "check-driver", "--car", "grip", "--", *words) for words in [faulty("fast"), *drivers]]
    codes, outputs = zip(*map(finish, checks), strict=True)
    assert codes == (1, 0, 0, 0), outputs
    assert "too fast for the bend" in outputs[0]


def test_a_failure_has_its_evidence_its_cause_and_a_replay(tmp_path):
    code, output = run(tmp_path, "check-driver", "--json", "--", *faulty("reversed"))
    report = json.loads(output)
    assert (code, report["passed"]) == (1, False)
    assert [duty["verdict"] for duty in report["duties"]] == ["pass", "pass", "fail", "pass", "pass", "pass"]
    failure = report["duties"][2]
    assert "wall" in failure["evidence"]
    assert "sign is reversed" in failure["cause"]
    assert run(tmp_path, "replay", "verify", failure["replay"])[1].startswith("Verified")


def test_a_crash_shows_its_last_output_as_text(tmp_path):
    code, output = run(tmp_path, "check-driver", "--", *faulty("crash"))
    assert code == 1
    assert "exit code 1" in output
    assert "RuntimeError: the wheels came off \\u{1b}[2J" in output


def test_a_program_that_never_gets_in_is_told_why(tmp_path):
    for command, words in [
        (faulty("path"), "the path /session/session"),
        ([sys.executable, "--version"], "does not take --server"),
        ([sys.executable, "drver.py"], "there is no file"),
        (["no-such-driver"], "there is no program no-such-driver"),
    ]:
        code, output = run(tmp_path, "check-driver", "--", *command)
        assert code == 1
        assert words in output
