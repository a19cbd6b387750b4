package io.lanework.bench.lab;

import io.lanework.bench.Timed;
import java.util.List;

/** The flags that a trial's JVM starts with, the choice of vectors aside. */
public enum Launch {
    /** As the README tells users to. */
    USUAL(Timed.NATIVE_ACCESS),

    /** Lanework is not warmed up, so that it leaves no trace in a peer's JVM. */
    PEER(Timed.NATIVE_ACCESS, "-D" + Timed.IS_PEER + "=true"),

    NO_NATIVE_ACCESS,
    /** With huge pages, but with the JDK's checks on scratch memory. */
    CHECKED(Timed.NATIVE_ACCESS, "-Dlanework.checked=true"),

    REQUIRED(Timed.NATIVE_ACCESS, "-Dlanework.simd=required");

    private final String own;

    Launch(String... own) {
        this.own = String.join(" ", own);
    }

    List<String> flags() {
        return List.of(String.join(" ", Timed.VECTOR_MODULE, Timed.PEERS_USE_UNSAFE, Timed.ARROW_OPENS_BUFFERS, own)
                .strip()
                .split(" ", -1));
    }
}
