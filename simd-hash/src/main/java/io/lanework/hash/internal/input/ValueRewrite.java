package io.lanework.hash.internal.input;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A kernel that changes values before they are hashed or compared. */
public interface ValueRewrite {
    /** Turns negative zero into zero, and every NaN into {@link Float#NaN}. */
    KernelDispatch<ValueRewrite> CANONICAL_FLOATS = CanonicalFloats.DISPATCH;

    /** Turns negative zero into zero, and every NaN into {@link Double#NaN}. */
    KernelDispatch<ValueRewrite> CANONICAL_DOUBLES = CanonicalDoubles.DISPATCH;

    /** Turns every NaN into {@link Double#NaN}. */
    KernelDispatch<ValueRewrite> CANONICAL_NANS = CanonicalNans.DISPATCH;

    /** Turns ints into longs. */
    KernelDispatch<ValueRewrite> WIDENED_INTS = WidenedInts.DISPATCH;

    /** The rewrite, if one is needed, after which values that are equal as keys have equal bits. */
    static @Nullable KernelDispatch<ValueRewrite> canonical(ColumnType type) {
        return type == ColumnType.FLOAT ? CANONICAL_FLOATS : type == ColumnType.DOUBLE ? CANONICAL_DOUBLES : null;
    }

    /** The bytes that one result takes. */
    int width();

    /** Writes the results from the start of {@code out}. */
    void apply(MemorySegment values, long first, int count, MemorySegment out);
}
