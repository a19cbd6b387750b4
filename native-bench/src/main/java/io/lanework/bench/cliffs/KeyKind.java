package io.lanework.bench.cliffs;

import java.util.Locale;

/** How the keys of a {@link Sample} are held. All kinds have the same order. */
enum KeyKind {
    /** The bare codes of {@link #DICTIONARY}. */
    INTS,
    LONGS,
    STRINGS,
    VIEWS,
    DICTIONARY;

    boolean isText() {
        return compareTo(STRINGS) >= 0;
    }

    @Override
    public String toString() {
        return this == DICTIONARY ? "a dictionary" : name().toLowerCase(Locale.ROOT);
    }
}
