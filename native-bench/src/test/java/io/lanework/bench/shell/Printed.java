package io.lanework.bench.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Catches what the shell's helpers print. */
final class Printed {
    interface Work {
        void run() throws Exception;
    }

    private Printed() {}

    /** Runs of spaces come back as one. */
    static String by(Work work) throws Exception {
        PrintStream console = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true, UTF_8));
        try {
            work.run();
        } finally {
            System.setOut(console);
        }
        return bytes.toString(UTF_8).replaceAll(" +", " ").replaceAll("(?m)^ ", "");
    }
}
