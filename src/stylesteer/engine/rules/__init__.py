"""One file for each decoding rule."""
