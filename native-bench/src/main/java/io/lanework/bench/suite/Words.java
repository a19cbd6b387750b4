package io.lanework.bench.suite;

import java.util.Locale;

/** The names of parameters, as a reader would write them. */
final class Words {
    private Words() {}

    static String words(Object constant) {
        return constant.toString().toLowerCase(Locale.ROOT).replace('_', ' ').replace("tpch", "TPC-H");
    }

    static String keys(int keyBytes, int log2Rows) {
        return "2^" + log2Rows + (keyBytes == Integer.BYTES ? " ints" : " longs");
    }
}
