package io.lanework.kernels;

/** The type of a column's values. More may be added. */
public enum ColumnType {
    /** 32-bit integers. */
    INT(4),
    /** 64-bit integers. */
    LONG(8),
    /** 32-bit floating-point numbers. */
    FLOAT(4),
    /** 64-bit floating-point numbers. */
    DOUBLE(8),
    /** 128-bit integers, such as the digits of a decimal; also any other 16 bytes, such as a UUID. */
    INT128(16),
    /** Byte strings of any length, such as UTF-8 text. */
    BINARY(0),
    /** 8-bit integers. */
    BYTE(1),
    /** 16-bit integers. */
    SHORT(2),
    /** False and true, in this order. Each takes a bit. */
    BOOLEAN(0);

    private final int byteSize;

    ColumnType(int byteSize) {
        this.byteSize = byteSize;
    }

    /** {@return the bytes that one value takes, or 0 for {@link #BINARY} and {@link #BOOLEAN}} */
    public int byteSize() {
        return byteSize;
    }
}
