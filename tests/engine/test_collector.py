import gc
import weakref

from blockstep.engine.collector import long_lived


class Ring:
    def __init__(self):
        self.next = self


def test_long_lived_objects_escape_young_collections_but_not_a_full_one():
    usual = gc.get_threshold()
    with long_lived():
        ring = weakref.ref(Ring())
    gc.collect(1)
    assert ring() is not None
    gc.collect()
    assert (ring(), gc.get_threshold()) == (None, usual)
