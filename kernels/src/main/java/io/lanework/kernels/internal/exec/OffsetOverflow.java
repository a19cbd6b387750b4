package io.lanework.kernels.internal.exec;

/** Strings with more bytes than int offsets reach. An adapter can tell it from other complaints, and give advice of its own. */
public final class OffsetOverflow extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final long bytes;

    public OffsetOverflow(long bytes) {
        super("the selected rows hold " + bytes + " bytes, but int offsets reach " + Integer.MAX_VALUE
                + "; select fewer at once, or use Column.ofLargeBinary");
        this.bytes = bytes;
    }

    public long bytes() {
        return bytes;
    }
}
