import subprocess
from dataclasses import dataclass


@dataclass(frozen=True)
class Symlink:
    target: str


class GitRepo:
    """A bare repository that serves partial clones, as GitHub's do."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--bare", "--initial-branch=main")
        self.git("config", "uploadpack.allowFilter", "true")

    def git(self, *arguments, stdin=b""):
        command = ["git", "-C", self.folder, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout.decode().strip()

    def commit(self, files, parent="", ref="refs/heads/main", message=""):
        """A file is text, bytes, a Symlink, or None to remove it."""
        stream = f"commit {ref}\ncommitter Test <test@example.org> 0 +0000\n".encode()
        stream += f"data {len(message.encode())}\n{message}\n".encode()
        stream += f"from {parent}\n".encode() if parent else b""
        for path, content in files.items():
            if content is None:
                stream += f"D {path}\n".encode()
                continue
            mode, content = (120000, content.target) if isinstance(content, Symlink) else (644, content)
            data = content.encode() if isinstance(content, str) else content
            stream += f"M {mode} inline {path}\ndata {len(data)}\n".encode() + data + b"\n"
        self.git("fast-import", "--quiet", "--force", stdin=stream)
        return self.git("rev-parse", ref)
