// Memory and threads stay bounded, whatever a stream brings.
