package io.lanework.joins;

/** When two floating-point keys are equal. */
public enum FloatEquality {
    /** The two zeros are equal, and so are all NaNs. */
    SQL,
    /** As {@code ==}: the two zeros are equal, and a NaN equals nothing. */
    IEEE,
    /** Keys are equal if their bits are. */
    RAW_BITS
}
