"""Each token is computed alone, and each sum is taken in an order that the model alone decides.

So no result depends on the batch. Offsets are 64 bits wide, since a cache may have more than 2³¹
numbers. No kernel overwrites its input.
"""
