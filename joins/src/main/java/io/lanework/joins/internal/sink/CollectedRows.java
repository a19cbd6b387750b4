package io.lanework.joins.internal.sink;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.memory.ResultMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The result of a join, in read-only memory that lives as long as {@code memory}.
 *
 * @param left row ids, or empty if there are none of that side; so is {@code right}, which also holds any marks
 */
public record CollectedRows(
        long size, MemorySegment left, MemorySegment right, List<Column> columns, ResultMemory memory) {}
