"""libdetent keeps the release's functions, types and constants.

abidiff compares two probes, each made from one version of the public headers. A probe has a variable for
each released function and type. So it sees no opaque struct, and the release need not be built.
"""

import functools
import os
import re
import unittest
from pathlib import Path
from xml.etree import ElementTree

from baseline import SOURCE, edited, released_source, run, scratch

HEADERS = "client/lib/include"


def preprocess(headers: Path, *options: str) -> str:
    return run("cc", "-E", "-P", *options, headers / "detent.h")


@functools.cache
def released(pattern: str) -> list[str]:
    return sorted(set(re.findall(pattern, preprocess(released_source() / HEADERS))))


def released_functions() -> list[str]:
    return released(r"\b(detent_\w+)\(")


def constants(headers: Path) -> set[str]:
    """Each enumerator with its value, and each macro but those that only wrap the declarations."""
    folder = scratch()
    names = set(re.findall(r"\bDETENT_\w+", preprocess(headers)))
    prints = "".join(f'printf("{name} = %lld\\n", (long long){name});\n' for name in names)
    (folder / "main.c").write_text(f"#include <detent.h>\n#include <stdio.h>\nint main(void) {{ {prints} }}")
    run("cc", "-I", headers, "main.c", cwd=folder)
    macros = re.findall(r"#define DETENT_(?!BEGIN |END ).*", preprocess(headers, "-dM"))
    return {*run(folder / "a.out").splitlines(), *macros}


def describe(headers: Path) -> ElementTree.Element:
    folder = scratch()
    names = released(r"\bdetent_\w+(?=;|\()")
    variables = "".join(f"__typeof__({name}) *probe_{name};\n" for name in names)
    (folder / "probe.c").write_text(f"#include <detent.h>\n{variables}")
    run("cc", "-g", "-shared", "-fPIC", "-I", headers, "probe.c", "-o", "probe.so", cwd=folder)
    return ElementTree.fromstring(run("abidw", "--no-show-locs", "probe.so", cwd=folder))


def remove_additions(new: ElementTree.Element, old: ElementTree.Element) -> None:
    """A struct whose first field is `size` may grow. abidiff's own rule for that would excuse too much."""
    for before in old.iterfind(".//class-decl/data-member[1]/var-decl[@name='size']/../.."):
        for after in new.iterfind(f".//class-decl[@name='{before.get('name')}']"):
            del after[len(before):]
            after.set("size-in-bits", before.attrib["size-in-bits"])
    known = {each.get("name") for each in old.iter("enumerator")}
    for enum in new.iter("enum-decl"):
        enum[:] = [each for each in enum if each.tag != "enumerator" or each.get("name") in known]
    for element in *old.iter(), *new.iter():
        element.attrib.pop("hash", None)  # Later versions of abidw sum up each type as it was.


def breaks(old_headers: Path, new_headers: Path) -> str:
    folder, old, new = scratch(), describe(old_headers), describe(new_headers)
    remove_additions(new, old)
    (folder / "old.xml").write_bytes(ElementTree.tostring(old))
    (folder / "new.xml").write_bytes(ElementTree.tostring(new))
    # To abidiff a renamed field is harmless, but a program that uses it no longer compiles.
    report = run("abidiff", "--harmless", "old.xml", "new.xml", breaks=(4, 12), cwd=folder)
    lost = constants(old_headers) - constants(new_headers)
    return report + "".join(f"gone or changed: {each}\n" for each in sorted(lost))


def breaks_after(*edits: tuple[str, str, str]) -> str:
    """Starts from the release's headers, but with detent_contact as a struct that may grow."""
    sized = ("detent/events.h", "uint32_t body_a, body_b; // A", "size_t size; uint32_t body_a, body_b; // A")
    old = edited(released_source() / HEADERS, sized)
    return breaks(old, edited(old, *((f"detent/{file}", *texts) for file, *texts in edits)))


def not_exported(library: str | Path) -> set[str]:
    symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    return set(released_functions()) - set(symbols)


class Abi(unittest.TestCase):
    def test_the_headers_keep_the_release(self) -> None:
        found = breaks(released_source() / HEADERS, SOURCE / HEADERS)
        self.assertFalse(found, found)

    def test_the_library_has_the_released_name_and_functions(self) -> None:
        self.assertIn("soname: [libdetent.so.0]", run("env", "LC_ALL=C", "readelf", "--dynamic",
                                                      os.environ["LIBDETENT"]))
        self.assertEqual(not_exported(os.environ["LIBDETENT"]), set())

    def test_a_function_that_is_not_exported_is_found(self) -> None:
        folder = scratch()
        kept = [name for name in released_functions() if name != "detent_poll"]
        (folder / "a.c").write_text("".join(f"void {name}(void) {{}}\n" for name in kept))
        run("cc", "-shared", "a.c", cwd=folder)
        self.assertEqual(not_exported(folder / "a.out"), {"detent_poll"})

    def test_additions_pass(self) -> None:
        self.assertEqual("", breaks_after(
            ("base.h", "// The number that", "#define DETENT_NEW 1\nvoid detent_new(void);\n//"),
            ("events.h", "} detent_cause;", "DETENT_CAUSE_NEW } detent_cause;"),
            ("events.h", "} detent_contact;", "detent_vec2 tangent; } detent_contact;")))

    def test_each_kind_of_break_is_found(self) -> None:
        grown = ("events.h", "} detent_contact;", "int more; } detent_contact;")
        for report, *edits in [
            ("detent_hit", ("events.h", "} detent_hit;", "int more; } detent_hit;")),
            ("in_padding", ("base.h", "} detent_ref;", "char in_padding; } detent_ref;")),
            ("int64_t", grown, ("events.h", "double impulse; ", "int64_t impulse;")),
            ("detent_contact", ("events.h", "detent_vec2 point;", "int more; detent_vec2 point;")),
            ("vanished", ("events.h", "bool destroyed;", "bool vanished;")),
            ("detent_poll", ("messages.h", "poll(detent_client *client, int", "poll(detent_client *c, long")),
            ("DETENT_CAUSE_BRAKE = ", ("events.h", "DETENT_CAUSE_BRAKE,", "DETENT_NEW, DETENT_CAUSE_BRAKE,")),
            ("DETENT_ERROR_TLS = -8", ("errors.h", "DETENT_ERROR_TLS =", "DETENT_ERROR_SSL =")),
            ("DETENT_DEFAULT_ADDRESS", ("connection.h", 'ADDRESS "127.0.0.1:7420"', 'ADDRESS "[::1]:7420"')),
        ]:
            with self.subTest(report):
                self.assertRegex(breaks_after(*edits), report)

    def test_a_function_that_is_gone_is_found(self) -> None:
        with self.assertRaisesRegex(AssertionError, "detent_poll. undeclared"):
            breaks_after(("messages.h", "*detent_poll(", "*detent_next("))
