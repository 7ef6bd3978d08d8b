"""Reads as much YAML as deploy/ uses, so that the tests need nothing but Python. Every scalar is
text. It knows block maps and lists, [flow, lists], anchors, aliases and merges."""

import re


def load(path):
    """The file's documents."""
    return [Reader(text).block() for text in re.split(r"^---\n", path.read_text(), flags=re.M)]


class Reader:
    def __init__(self, text):
        lines = [re.sub(r"(^|\s)#.*", "", line).rstrip() for line in text.splitlines()]
        self.lines = [(len(line) - len(line.lstrip()), line.lstrip()) for line in lines if line]
        self.anchors = {}

    def block(self):
        depth, first = self.lines[0]
        if not first.startswith("- ") and not re.match(r"\S+:( |$)", first):
            return self.value(self.lines.pop(0)[1])
        result = [] if first.startswith("- ") else {}
        while self.lines and self.lines[0][0] == depth:
            if isinstance(result, list):
                self.lines[0] = (depth + 2, self.lines[0][1][2:])
                result.append(self.block())
                continue
            key, rest = re.fullmatch(r"(\S+):(?: +(.*))?", self.lines.pop(0)[1]).groups("")
            anchor, rest = re.fullmatch(r"(?:&(\S+) *)?(.*)", rest).groups()
            is_nested = not rest and self.lines and self.lines[0][0] > depth
            self.anchors[anchor] = value = self.block() if is_nested else self.value(rest)
            result = {**value, **result} if key == "<<" else {**result, key: value}
        return result

    def value(self, text):
        if text.startswith("*"):
            return self.anchors[text[1:]]
        if text.startswith("["):
            return [self.value(item) for item in text[1:-1].split(", ")]
        return {} if text == "{}" else text.strip('"')
