// The globals of p5 1.0.0 in global mode. The test beside this file compares them with the library.

const namesIn = (text: string): string[] => text.trim().split(/\s+/);

/** What p5 looks for on the window, and calls. */
export const P5_CALLS: string[] = namesIn(`
setup draw preload windowResized deviceMoved deviceShaken deviceTurned keyPressed keyReleased keyTyped
doubleClicked mouseClicked mouseDragged mouseMoved mousePressed mouseReleased mouseWheel
touchEnded touchMoved touchStarted
`);

/** What it puts there, over whatever the sketch has. It reads some back, such as `frameCount`. */
export const P5_DEFINES: string[] = namesIn(`
ADD ALT ARROW AUDIO AUTO AXES BACKSPACE BASELINE BEVEL BEZIER BLEND BLUR BOLD BOLDITALIC BOTTOM BURN CENTER
CHORD CLAMP CLOSE CONTROL CORNER CORNERS CROSS CURVE DARKEST DEGREES DEG_TO_RAD DELETE DIFFERENCE DILATE
DODGE DOWN_ARROW ENTER ERODE ESCAPE EXCLUSION FILL GRAY GRID HALF_PI HAND HARD_LIGHT HSB HSL IMAGE IMMEDIATE
INVERT ITALIC LANDSCAPE LEFT LEFT_ARROW LIGHTEST LINEAR LINES LINE_LOOP LINE_STRIP MIRROR MITER MOVE
MULTIPLY NEAREST NORMAL OPAQUE OPEN OPTION OVERLAY P2D PI PIE POINTS PORTRAIT POSTERIZE PROJECT QUADRATIC
QUADS QUAD_STRIP QUARTER_PI RADIANS RADIUS RAD_TO_DEG REMOVE REPEAT REPLACE RETURN RGB RIGHT RIGHT_ARROW
ROUND SCREEN SHIFT SOFT_LIGHT SQUARE STROKE SUBTRACT TAB TAU TESS TEXT TEXTURE THRESHOLD TOP TRIANGLES
TRIANGLE_FAN TRIANGLE_STRIP TWO_PI UP_ARROW VIDEO WAIT WEBGL _CTX_MIDDLE _DEFAULT_FILL _DEFAULT_LEADMULT
_DEFAULT_STROKE _DEFAULT_TEXT_FILL __ariaQuerySelector __ariaQuerySelectorAll _angleMode _areDownKeys
_assert3d _axesIcon _bezierDetail _checkFileExtension _colorMaxes _colorMode _copyHelper _curElement
_curveDetail _decrementPreload _defaultCanvasSize _doFill _doStroke _downKeys _draw _elements _events
_fillSet _frameRate _fromRadians _gaussian_previous _getTintedImageCanvas _glAttributes _grid _handleMotion
_hasMouseInteracted _helpForMisusedAtTopLevelCode _incrementPreload _isGlobal _isSafari _lastFrameTime
_lastKeyCodeTyped _lcg _lcgSetSeed _lcg_random_state _legacyPreloadGenerator _loadingScreenId _loop
_makeFrame _millisStart _mouseWheelDeltaY _normalizeArcAngles _onblur _onclick _ondblclick _ondevicemotion
_ondeviceorientation _ondragend _ondragover _onkeydown _onkeypress _onkeyup _onmousedown _onmousemove
_onmouseup _onresize _ontouchend _ontouchmove _ontouchstart _onwheel _pWriters _pixelDensity
_pmouseWheelDeltaY _preloadCount _preloadMethods _promisePreloads _registeredMethods
_registeredPreloadMethods _renderEllipse _renderRect _renderer _requestAnimId _runIfPreloadsAreDone
_setMouseButton _setProperty _setup _setupDone _setupPromisePreloads _start _strokeSet _styles
_targetFrameRate _textAlign _textAscent _textBaseline _textDescent _textFont _textLeading _textSize
_textStyle _toDegrees _toRadians _updateMouseCoords _updateNextMouseCoords _updatePAccelerations
_updatePRotations _updateTextMetrics _updateTouchCoords _userNode _wrapElement _wrapPreload
_wrapPromisePreload abs accelerationX accelerationY accelerationZ acos alpha ambientLight ambientMaterial
angleMode append applyMatrix arc arrayCopy asin atan atan2 background beginContour beginShape bezier
bezierDetail bezierPoint bezierTangent bezierVertex blend blendMode blue boolean box brightness byte camera
canvas ceil char circle clear clearStorage color colorMode concat cone constrain contextMenuDisabled copy
cos createA createAudio createButton createCamera createCanvas createCapture createCheckbox
createColorPicker createDiv createElement createFileInput createGraphics createImage createImg createInput
createNumberDict createP createRadio createSelect createShader createSlider createSpan createStringDict
createVector createVideo createWriter cursor curve curveDetail curvePoint curveTangent curveTightness
curveVertex cylinder day debugMode degrees deltaTime deviceOrientation directionalLight displayDensity
displayHeight displayWidth dist downloadFile drawingContext ellipse ellipseMode ellipsoid emissiveMaterial
endContour endShape erase exitPointerLock exp fill filter float floor focused fract frameCount frameRate
frustum fullscreen get getFrameRate getItem getURL getURLParams getURLPath green height hex hour httpDo
httpGet httpPost hue image imageData imageMode int isKeyPressed join key keyCode keyIsDown keyIsPressed lerp
lerpColor lightFalloff lightness lights line loadBytes loadFont loadImage loadJSON loadModel loadPixels
loadShader loadStrings loadTable loadXML log loop mag map match matchAll max millis min minute model month
mouseButton mouseIsPressed mouseX mouseY movedX movedY nf nfc nfp nfs noCanvas noCursor noDebugMode noErase
noFill noLights noLoop noSmooth noStroke noTint noise noiseDetail noiseSeed norm normalMaterial orbitControl
ortho p5 pAccelerationX pAccelerationY pAccelerationZ pRotateDirectionX pRotateDirectionY pRotateDirectionZ
pRotationX pRotationY pRotationZ perspective pixelDensity pixels plane pmouseX pmouseY point pointLight pop
popMatrix popStyle pow print puppeteer___ariaQuerySelector puppeteer___ariaQuerySelectorAll push pushMatrix
pushStyle pwinMouseX pwinMouseY quad quadraticVertex radians random randomGaussian randomSeed rect rectMode
red redraw registerPromisePreload remove removeElements removeItem requestPointerLock res resetMatrix
resetShader resizeCanvas reverse rotate rotateX rotateY rotateZ rotationX rotationY rotationZ round
saturation save saveCanvas saveFrames saveGif saveJSON saveJSONArray saveJSONObject saveStrings saveTable
scale second select selectAll set setAttributes setCamera setFrameRate setMoveThreshold setShakeThreshold
shader shearX shearY shininess shorten shuffle sin smooth sort specularColor specularMaterial sphere splice
split splitTokens spotLight sq sqrt square storeItem str stroke strokeCap strokeJoin strokeWeight subset tan
text textAlign textAscent textDescent textFont textLeading textSize textStyle textWidth texture textureMode
textureWrap tint torus touches translate triangle trim turnAxis unchar unhex updatePixels vertex
wheelDefaultDisabled width winMouseX winMouseY windowHeight windowWidth writeFile year
`);
