/**
 * The table schemes. Each maps an int or long key to one non-negative int, a batch at a time, in memory that is empty when
 * every byte is 0xFF. {@link io.lanework.hash.internal.scheme.TableBuilder} builds any of them.
 */
@NullMarked
package io.lanework.hash.internal.scheme;

import org.jspecify.annotations.NullMarked;
