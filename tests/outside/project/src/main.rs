fn main() {
    let name = std::env::args().nth(1).unwrap_or("world".into());
    std::fs::write("app.log", "started\n").unwrap();
    println!("hello {name}");
    std::io::stdin().read_line(&mut String::new()).unwrap();
}
