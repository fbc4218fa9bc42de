// Ordinary events in a live stream: a sender changes size, stalls or leaves.
