/** The stand-in that runs the first small joins of a JVM. */
@NullMarked
package io.lanework.joins.internal.cold;

import org.jspecify.annotations.NullMarked;
