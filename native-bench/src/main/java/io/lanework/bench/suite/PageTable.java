package io.lanework.bench.suite;

/** The tables of the benchmarks page. All figures of a table read the same way. */
enum PageTable {
    DUCKDB("Speed over DuckDB's, on two threads"),
    KERNELS("Speed over the peer's, on one thread"),
    /** A copy joins nothing, so it is a yardstick and no peer. */
    COPY("Time over one thread's copy of both key columns"),
    PLAIN("Time over that on plain input"),
    JDK("Time over the JDK's"),
    NEW_JVM("Milliseconds that a new JVM costs");

    private final String title;

    PageTable(String title) {
        this.title = title;
    }

    /** The first cell of the table's header, by which it is found in a page. */
    String title() {
        return title;
    }

    boolean isLoss(double figure) {
        return switch (this) {
            case DUCKDB, KERNELS -> figure < 1;
            case JDK -> figure > 1;
            case COPY, PLAIN, NEW_JVM -> false;
        };
    }
}
