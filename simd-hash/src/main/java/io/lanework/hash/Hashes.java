package io.lanework.hash;

/** Hashes of columns. */
public final class Hashes {
    private Hashes() {}
}
