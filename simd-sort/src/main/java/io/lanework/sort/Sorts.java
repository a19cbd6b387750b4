package io.lanework.sort;

/** Sorts of columns. */
public final class Sorts {
    private Sorts() {}
}
