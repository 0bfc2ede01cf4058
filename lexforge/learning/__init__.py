"""What the models share: arrays, hashes, batches, packing, and the training of networks."""
