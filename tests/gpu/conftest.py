import pytest
from triton.runtime.interpreter import InterpreterBuilder, TensorHandle


@pytest.fixture
def even_dot(monkeypatch):
    """The interpreter's `dot` is a BLAS, which rounds a row by its place in the tile. This one
    treats all rows alike, as a GPU's is taken to. On a GPU it changes nothing."""

    def dot(builder, a, b, total, *options):
        terms = a.data.astype("f")[:, :, None] * b.data.astype("f")
        return TensorHandle(terms.sum(1) + total.data, total.dtype.scalar)

    monkeypatch.setattr(InterpreterBuilder, "create_dot", dot)
