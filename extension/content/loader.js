// A content script cannot be a module, but it can load one. Loading it twice does nothing.
void import(chrome.runtime.getURL("content/main.js"));
