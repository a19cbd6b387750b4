package io.lanework.joins.internal.match;

/** A worker's handle for looking up one range of probe rows after another. */
public interface Morsels {
    /** Turns to the rows from {@code from} up to {@code to}. */
    Lookups start(int from, int to);
}
