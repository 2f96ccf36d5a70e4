import os
import queue
import signal
import subprocess
import sys
import threading


def test_each_kind_of_save_brings_a_run(write):
    def save(name, text):
        write(".draft", text)
        os.replace(".draft", name)

    def run():
        return "".join(iter(lambda: lines.get(timeout=60), "Watching for changes. Ctrl-C stops.\n"))

    write("littlestone.toml", 'paths = ["paper/a.proof"]')
    write("paper/a.proof", 'import "../lib/c.proof"\nclaim a\n show size(class_file("h.txt")) = c')
    write("paper/h.txt", "01\n11\n")
    os.mkdir("lib")
    lines = queue.Queue()
    with subprocess.Popen(
        [sys.executable, "-m", "verify", "check", "--watch"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as watcher:
        threading.Thread(target=lambda: list(map(lines.put, watcher.stdout)), daemon=True).start()
        try:
            assert "there is no file" in run()
            for name, text, said in [
                ("lib/c.proof", "define c = 2", "1 proved"),
                ("lib/c.proof", "define c = (", "never closed"),
                ("lib/c.proof", "define c = 3", "1 refuted"),
                ("paper/h.txt", "01\n11\n00\n", "1 proved"),
                ("littlestone.toml", "pahts = 1", "not a setting"),
                ("littlestone.toml", 'paths = ["paper"]', "1 proved"),
                ("paper/b.proof", "claim b\n show 0 < 1", "2 proved"),
            ]:
                save(name, text)
                assert said in run()
            watcher.send_signal(signal.SIGINT)
            assert watcher.wait(60) == 130
        finally:
            watcher.kill()


def test_json_cannot_be_watched(cli):
    run = cli("check", "--watch", "--json")
    assert run.code == 2 and "--watch" in run.json["error"]["message"]
