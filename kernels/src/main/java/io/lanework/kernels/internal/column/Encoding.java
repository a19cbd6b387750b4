package io.lanework.kernels.internal.column;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** How a column that is not flat holds its values. Only the readers know: {@code KeyBatch}, {@link ColumnWindow} and {@link StringRows}. */
public sealed interface Encoding permits Dictionary, Views {
    Encoding slice(int fromRow, int count);

    /** All memory that the values lie in. */
    List<MemorySegment> segments();
}
