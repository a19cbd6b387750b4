package io.lanework.hash.internal.input;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A kernel that changes values before they are hashed or compared. */
public interface Rewrite {
    /** Turns negative zero into zero, and every NaN into {@link Float#NaN}. */
    Twins<Rewrite> CANONICAL_FLOATS = CanonicalFloats.TWINS;

    /** Turns negative zero into zero, and every NaN into {@link Double#NaN}. */
    Twins<Rewrite> CANONICAL_DOUBLES = CanonicalDoubles.TWINS;

    /** Turns every NaN into {@link Double#NaN}. */
    Twins<Rewrite> CANONICAL_NANS = CanonicalNans.TWINS;

    /** Turns ints into longs. */
    Twins<Rewrite> WIDENED_INTS = WidenedInts.TWINS;

    /** The rewrite, if one is needed, after which values that are equal as keys have equal bits. */
    static @Nullable Twins<Rewrite> canonical(ColumnType type) {
        return type == ColumnType.FLOAT ? CANONICAL_FLOATS : type == ColumnType.DOUBLE ? CANONICAL_DOUBLES : null;
    }

    /** The bytes that one result takes. */
    int width();

    /** Writes the results from the start of {@code out}. */
    void apply(MemorySegment values, long first, int count, MemorySegment out);
}
