import "../viewer/viewer.css";
