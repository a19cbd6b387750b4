package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.ColumnData;

/** One column of an ORDER BY, and how to order its values. */
public record SortColumn(
        ColumnData column, boolean descending, boolean unsigned, boolean nullsFirst, boolean zerosApart) {}
