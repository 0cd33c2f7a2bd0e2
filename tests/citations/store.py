"""A module to cite, and the line-citation rule run over commits of it."""

from functools import partial

from stilltrue.testing import assert_rule
from stilltrue_rules.citations.line_citation import RULE

STORE = '''\
"""Keeping records."""

RETRY_LIMIT = 3


def load_record(path):
    text = read_whole_file(path)
    fields = parse_header_fields(text)
    return Record(fields)


def save_record(record, path):
    payload = serialise_with_checksum(record)
    write_atomically(path, payload)
    return len(payload)


class RecordCache:
    def evict_oldest(self):
        oldest = min(self.entries, key=self.age)
        del self.entries[oldest]
'''
PADDING = "".join(f"import module_{number}\n" for number in range(30))
"""Put before the module, it moves everything down by 30 lines."""

graded = partial(assert_rule, RULE)
