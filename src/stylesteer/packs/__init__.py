"""Style packs: learn two styles from examples, then rewrite and score text with them."""
