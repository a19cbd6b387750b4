module consumer {
    requires io.lanework.joins;
}
