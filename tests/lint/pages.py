"""Pages that several test modules use. Most have the layout of the paddle profile."""

import re

KETTLE = ".. _Kettle-Care:\n\nKettle\n======\n"
API = "docs/api/paddle"


def api_page(name, parameters="", body="", signed=None, kind="function"):
    label, title = name.replace(".", "_"), re.sub("_$", r"\\_", name.rpartition(".")[2])
    signature = f".. py:{kind}:: paddle.{signed or name}({parameters})"
    return f".. _cn_api_paddle_{label}:\n\n{title}\n{'-' * 20}\n\n{signature}\n{body}"


def api_path(name):
    return f"{API}/{name.replace('.', '/')}_cn.rst"


def api_pages(*names):
    return {api_path(name): api_page(name) for name in names}


def overview(**tables):
    def row(name):
        return f'    " :ref:`paddle.{name} <cn_api_paddle_{name.replace(".", "_")}>` ", "说明"\n'

    return "\n".join(
        f"{heading}\n{':' * 20}\n\n.. csv-table::\n\n{''.join(map(row, names.split()))}"
        for heading, names in tables.items()
    )
