package io.lanework.arrow.internal.table;

import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Some rows as a join returns them.
 *
 * @param rowIds ints for each side, or the marks; empty where no column needs them
 * @param columns those that the join selected
 */
public record JoinedRows(int count, List<MemorySegment> rowIds, List<Column> columns) {}
