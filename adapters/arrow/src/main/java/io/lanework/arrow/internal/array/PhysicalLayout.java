package io.lanework.arrow.internal.array;

import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * How the columnar format arranges the values of a type in buffers and children. Moving rows needs nothing more, so the many
 * types come down to these few cases. Each lists its buffers, apart from the validity bitmap.
 */
public enum PhysicalLayout {
    /** No buffer: every row is null. */
    NULL,
    /** A bit for each row. */
    BITS,
    /** Values of one {@linkplain #width width}. */
    FIXED,
    /** Offsets, one more than there are rows, and the bytes that they point into. */
    BINARY,
    /** A view of 16 bytes for each row, and any number of buffers for the values that do not fit in one. */
    VIEW,
    /** Offsets into the child, one more than there are rows. A map is a list of structs. */
    LIST,
    /** An offset into the child for each row, and a length. */
    LIST_VIEW,
    /** No buffer: each row has the same number of the child's. */
    FIXED_LIST,
    /** No buffer: each child has every row. */
    STRUCT,
    /** A byte for each row, the type id of the child that has its value in the same row. */
    SPARSE_UNION,
    /** A type id for each row, and the row of that child as an int. */
    DENSE_UNION,
    /** No buffer: one child has the row at which each run ends, and the other the run's value. */
    RUNS;

    public static PhysicalLayout of(ArrowType type) {
        return switch (storage(type)) {
            case ArrowType.Null _ -> NULL;
            case ArrowType.Bool _ -> BITS;
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Binary _, ArrowType.LargeBinary _ -> BINARY;
            case ArrowType.Utf8View _, ArrowType.BinaryView _ -> VIEW;
            case ArrowType.List _, ArrowType.LargeList _, ArrowType.Map _ -> LIST;
            case ArrowType.ListView _, ArrowType.LargeListView _ -> LIST_VIEW;
            case ArrowType.FixedSizeList _ -> FIXED_LIST;
            case ArrowType.Struct _ -> STRUCT;
            case ArrowType.Union union -> union.getMode() == UnionMode.Sparse ? SPARSE_UNION : DENSE_UNION;
            case ArrowType.RunEndEncoded _ -> RUNS;
            default -> FIXED;
        };
    }

    /** The bytes of one value or offset, or the length of a fixed-size list; 0 for a layout that has no such choice. */
    public static int width(ArrowType type) {
        return switch (storage(type)) {
            case ArrowType.Int integer -> integer.getBitWidth() / Byte.SIZE;
            case ArrowType.Decimal decimal -> decimal.getBitWidth() / Byte.SIZE;
            case ArrowType.Time time -> time.getBitWidth() / Byte.SIZE;
            case ArrowType.FloatingPoint floats ->
                switch (floats.getPrecision()) {
                    case HALF -> 2;
                    case SINGLE -> 4;
                    case DOUBLE -> 8;
                };
            case ArrowType.Interval interval ->
                switch (interval.getUnit()) {
                    case YEAR_MONTH -> 4;
                    case DAY_TIME -> 8;
                    case MONTH_DAY_NANO -> 16;
                };
            case ArrowType.Date date -> date.getUnit() == DateUnit.DAY ? 4 : 8;
            case ArrowType.Timestamp _, ArrowType.Duration _ -> 8;
            case ArrowType.FixedSizeBinary binary -> binary.getByteWidth();
            case ArrowType.FixedSizeList list -> list.getListSize();
            case ArrowType.Utf8 _, ArrowType.Binary _, ArrowType.List _, ArrowType.Map _, ArrowType.ListView _ -> 4;
            case ArrowType.LargeUtf8 _, ArrowType.LargeBinary _, ArrowType.LargeList _, ArrowType.LargeListView _ -> 8;
            default -> 0;
        };
    }

    /** The type itself, or the one in which an extension type is stored. */
    public static ArrowType storage(ArrowType type) {
        return type instanceof ArrowType.ExtensionType extension ? storage(extension.storageType()) : type;
    }

    /** Unions and runs leave nulls to their children. */
    public boolean hasValidity() {
        return this != NULL && this != SPARSE_UNION && this != DENSE_UNION && this != RUNS;
    }
}
