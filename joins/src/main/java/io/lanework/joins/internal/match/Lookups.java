package io.lanework.joins.internal.match;

/** Some probe rows, to be looked up a batch at a time. */
public interface Lookups {
    /** Looks up the next batch, or returns false if there is none. */
    boolean next(LookupResults hits);
}
